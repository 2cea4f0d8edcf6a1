import sys

from morphaudit.cli.main import launch

if __name__ == "__main__":
    sys.exit(launch())
