"""The only code that runs other people's code, always in a child process."""
