class SodanError(Exception):
    """A mistake that the user can mend. Its message is one line: the cause, then the fix."""
