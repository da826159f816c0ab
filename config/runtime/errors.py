class StartupError(Exception):
    """Something that stops OnRecord from starting, said in one line that tells the user what to do."""
