"""Loads the op tables, and resolves names to their rows."""

from porter.tables.rows import TARGETS, Form, Row, Sample, SupportName
from porter.tables.signatures import Parameter, Signature
from porter.tables.table import Table, load_table

__all__ = ["TARGETS", "Form", "Parameter", "Row", "Sample", "Signature", "SupportName", "Table", "load_table"]
