"""The names that `review` imports. They are defined in `schema.compatibility`."""

from morphaudit.schema.compatibility import ComparedBundle as Tags
from morphaudit.schema.compatibility import compatible, read_both, vaguer, word_class

__all__ = ["Tags", "compatible", "read_both", "vaguer", "word_class"]
