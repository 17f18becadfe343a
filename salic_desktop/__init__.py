"""Turn a patchily tagged photo library into good classifiers, offline."""

__version__ = "0.1.0"
