"""Errors that a user can act on. Anything else is a bug."""


class IrisDeskError(Exception):
    """Its message names the cause in plain words, and is fit to show."""


class BadInputError(IrisDeskError):
    """A file or a value cannot be used as it is."""


class ModelError(IrisDeskError):
    """A model folder is incomplete or damaged, or templates of two models met."""


class SignInError(IrisDeskError):
    """A name, password or recovery key is wrong, or the account is gone."""


class ForbiddenError(IrisDeskError):
    """The account's role does not allow this."""


class NotFoundError(IrisDeskError):
    """The person, capture, review or account is not in the gallery, perhaps since a moment ago."""


class GalleryError(IrisDeskError):
    """The gallery or a backup cannot be used as asked."""


class StorageError(GalleryError):
    """The disk is full, read-only or busy. Nothing was changed, and another try may succeed."""


class DamagedError(GalleryError):
    """A gallery's or a backup's files are damaged."""


class NotReadyError(GalleryError):
    """Templates are being made again for a new model, so a search would miss people."""


class CancelledError(IrisDeskError):
    """A long job was stopped on request. What it had finished is kept."""
