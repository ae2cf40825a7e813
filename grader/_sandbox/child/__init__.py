"""The code that runs in the warm interpreter and in students' processes.

It is loaded there under another name, and imports nothing of Gabarito from outside this folder.
"""
