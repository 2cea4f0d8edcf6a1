from tests.support.given_audits import browser, project, serve

__all__ = ["browser", "project", "serve"]
