from tests.support.given_audits import project, serve

__all__ = ["project", "serve"]
