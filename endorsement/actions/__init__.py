"""Every change of belief. Screens, routes, commands and jobs have no other way to write.

A function that takes a `Caller` is a whole action, with its own transaction.
One that takes a `Write` is a step of one.
"""
