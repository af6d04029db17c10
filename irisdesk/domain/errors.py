"""Errors that a user can act on. Anything else is a bug."""


class IrisDeskError(Exception):
    """Its message names the cause in plain words, and is fit to show."""


class BadInputError(IrisDeskError):
    """A file or a value cannot be used as it is."""


class ModelError(IrisDeskError):
    """A model folder is incomplete or damaged, or templates of two models met."""
