"""Specialists that work on a document: the contract desk and the questionnaire desk."""
