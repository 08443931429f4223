import logging
import re

# An IBAN, spaced or not, or any run of digits long enough to be an account.
ACCOUNT = re.compile(r"\b[A-Za-z]{2}\d{2}(?: ?[A-Za-z0-9]{4}){2,7}(?: ?[A-Za-z0-9]{1,3})?\b|\d{6,}")
# Invitation and recovery links sign a person in.
LINK_SECRET = re.compile(r"(?<=/join/)[\w-]+")


class MaskingFormatter(logging.Formatter):
    """Masks after formatting, because a database error or a traceback can quote a whole row."""

    def format(self, record: logging.LogRecord) -> str:
        text = LINK_SECRET.sub("…", super().format(record))
        masked = ACCOUNT.sub(lambda account: f"••••{account[0][-4:]}", text)
        return f"{self.formatTime(record)} {record.levelname} {record.name}: {masked}"
