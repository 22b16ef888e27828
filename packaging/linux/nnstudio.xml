<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-nnstudio">
    <comment>NN Studio project</comment>
    <comment xml:lang="pl">Projekt NN Studio</comment>
    <comment xml:lang="ru">Проект NN Studio</comment>
    <glob pattern="*.nnstudio"/>
  </mime-type>
</mime-info>
