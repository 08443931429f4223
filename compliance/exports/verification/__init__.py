"""Checking the record against the audit chain: `record.verify` in the database, and `pack.verify` in a zip."""
