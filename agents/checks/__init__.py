"""What a text must pass before an employee sees it."""
