"""Why training went as it did, judged from the training part alone."""

from nnstudio.families.layered.diagnosis.case import Case
from nnstudio.families.layered.diagnosis.data_traits import DataTraits
from nnstudio.families.layered.diagnosis.finding import HEADLINES, Finding
from nnstudio.families.layered.diagnosis.judging import diagnose

__all__ = ["HEADLINES", "Case", "DataTraits", "Finding", "diagnose"]
