from datetime import timedelta

TERMS = {"standard": 30, "trusted": 45}


def due_date(issued, terms="standard"):
    return issued + timedelta(days=TERMS[terms])


def is_overdue(due, today):
    return today >= due


def label(day):
    return day.strftime("%d/%m/%y")
