"""Runs a command on a pseudo-terminal, and prints what it shows: terminal.py WIDTH COMMAND..."""

import fcntl
import os
import struct
import subprocess
import sys
import termios

ours, theirs = os.openpty()
fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("HHHH", 24, int(sys.argv[1]), 0, 0))
command = subprocess.Popen(sys.argv[2:], stdout=theirs, stderr=theirs)
os.close(theirs)
try:
    while shown := os.read(ours, 65536):
        sys.stdout.buffer.write(shown)
except OSError:
    # Linux tells in this way that the command has closed the terminal.
    pass
sys.exit(command.wait())
