from tests.support.project import project, stored

__all__ = ["project", "stored"]
