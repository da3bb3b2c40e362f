"""`nertzcam rules`: print the rules in force."""

import sys

from nertz_engine import load_rules, write_rules
from nertzcam.commands.options import RulesName


def rules(rules: RulesName = "casual") -> None:
    """Print the rules in force. Save the output and edit it to make house rules."""
    # TOML is UTF-8, whatever code page the system has for output.
    sys.stdout.buffer.write(write_rules(load_rules(rules)).encode())
