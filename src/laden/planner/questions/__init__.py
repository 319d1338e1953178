"""The questions, one to a file. In JSON, each is an object whose `ask` is its name in lower case."""
