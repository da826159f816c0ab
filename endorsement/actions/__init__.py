"""Every change of belief. The browser, the API, the commands and the jobs all call these.

A function that takes a `Caller` is a whole action, with its own transaction.
One that takes a `Write` is a step of one.
"""
