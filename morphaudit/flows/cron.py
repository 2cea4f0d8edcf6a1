"""The schedules that Prefect can run."""


def is_cron(text: str) -> bool:
    from prefect.schedules import Cron  # slow, and other mistakes in the settings need not wait

    try:
        Cron(text)
    except ValueError:
        return False
    return True
