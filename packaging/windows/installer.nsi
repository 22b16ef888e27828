; The per-user installer. build.py defines VERSION, NUMBERS, WORK, PROGRAM, OUT and COMPRESSOR.
; /S installs silently, and /D=FOLDER, last and without quotes, chooses the place.

!if /FileExists "${NSISDIR}\Stubs\zlib-amd64-unicode"
  Target amd64-unicode  ; a 64-bit Wine runs nothing else
!else
  Unicode true
!endif
SetCompressor /SOLID ${COMPRESSOR}
!if ${COMPRESSOR} == lzma
  SetCompressorDictSize 32  ; the two programs are nearly the same
!endif
RequestExecutionLevel user
ManifestDPIAware true

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh

!define WINDOW "$INSTDIR\NN Studio.exe"
!define LISTING "Software\Microsoft\Windows\CurrentVersion\Uninstall\NNStudio"
!define KIND "NNStudio.Project"

Name "NN Studio"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\NN Studio"
InstallDirRegKey HKCU "${LISTING}" InstallLocation
BrandingText "NN Studio ${VERSION}"
VIProductVersion "${NUMBERS}"
VIAddVersionKey /LANG=0 ProductName "NN Studio"
VIAddVersionKey /LANG=0 FileDescription "NN Studio installer"
VIAddVersionKey /LANG=0 FileVersion "${VERSION}"
VIAddVersionKey /LANG=0 LegalCopyright "MIT licence"

!define MUI_ICON "${WORK}\nnstudio.ico"
!define MUI_UNICON "${WORK}\nnstudio.ico"
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE Polish
!insertmacro MUI_LANGUAGE Russian

LangString StillOpen ${LANG_ENGLISH} "NN Studio is open. Save your work, close it and try again."
LangString StillOpen ${LANG_POLISH} "Program NN Studio jest otwarty. Zapisz pracę, zamknij go i spróbuj ponownie."
LangString StillOpen ${LANG_RUSSIAN} "Программа NN Studio открыта. Сохраните работу, закройте её и повторите попытку."

; Windows lets nobody write to a program that is running.
!macro RequireClosed PROGRAM_FILE
  ${DoWhile} ${FileExists} "${PROGRAM_FILE}"
    ClearErrors
    FileOpen $0 "${PROGRAM_FILE}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(StillOpen)" /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
!macroend

!macro TellExplorer
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
!macroend

Section
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\nnstudio.exe"
  ${If} ${FileExists} "$INSTDIR\Uninstall NN Studio.exe"  ; an earlier version knows its own files
    ExecWait '"$INSTDIR\Uninstall NN Studio.exe" /S _?=$INSTDIR'
  ${EndIf}

  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}"
  WriteUninstaller "$INSTDIR\Uninstall NN Studio.exe"
  CreateShortcut "$SMPROGRAMS\NN Studio.lnk" "${WINDOW}"

  WriteRegStr HKCU "Software\Classes\.nnstudio" "" "${KIND}"
  WriteRegStr HKCU "Software\Classes\${KIND}" "" "NN Studio project"
  WriteRegStr HKCU "Software\Classes\${KIND}\DefaultIcon" "" "$INSTDIR\_internal\project.ico"
  WriteRegStr HKCU "Software\Classes\${KIND}\shell\open\command" "" '"${WINDOW}" "%1"'
  !insertmacro TellExplorer

  WriteRegStr HKCU "${LISTING}" DisplayName "NN Studio"
  WriteRegStr HKCU "${LISTING}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTING}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${LISTING}" InstallLocation "$INSTDIR"
  WriteRegStr HKCU "${LISTING}" UninstallString '"$INSTDIR\Uninstall NN Studio.exe"'
  WriteRegStr HKCU "${LISTING}" QuietUninstallString '"$INSTDIR\Uninstall NN Studio.exe" /S'
  WriteRegDWORD HKCU "${LISTING}" NoModify 1
  WriteRegDWORD HKCU "${LISTING}" NoRepair 1
  ${GetSize} "$INSTDIR\_internal" "/S=0K" $0 $1 $2
  WriteRegDWORD HKCU "${LISTING}" EstimatedSize $0
SectionEnd

Section Uninstall
  !insertmacro RequireClosed "${WINDOW}"
  !insertmacro RequireClosed "$INSTDIR\nnstudio.exe"
  SetOutPath "$TEMP"
  !include "${WORK}\remove.nsh"
  Delete "$INSTDIR\Uninstall NN Studio.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\NN Studio.lnk"

  ReadRegStr $0 HKCU "Software\Classes\.nnstudio" ""
  ${If} $0 == "${KIND}"
    DeleteRegKey HKCU "Software\Classes\.nnstudio"
  ${EndIf}
  DeleteRegKey HKCU "Software\Classes\${KIND}"
  DeleteRegKey HKCU "${LISTING}"
  !insertmacro TellExplorer
SectionEnd
