"""Answering questions: in a lesson, in Practice and in a variant; and marking a class."""
