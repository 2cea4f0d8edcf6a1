from tests.flows.project import project, stored

__all__ = ["project", "stored"]
