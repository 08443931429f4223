"""The file for the bank: the original, reduced to the payments that were approved."""

from compliance.exports.release.files import ReleaseFile, write

__all__ = ["ReleaseFile", "write"]
