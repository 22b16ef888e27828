"""Recurrent networks in motion: schedules, integration, energy and limit states."""
