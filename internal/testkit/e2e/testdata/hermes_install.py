"""Runs what `hermes skills install ID --yes` runs, with the well-known source alone.

The command itself would first ask its makers' index and skills.sh about the ID.
"""

import os
import sys


def stay_on_loopback(event, args):
    if event == "socket.getaddrinfo" and args[0] not in ("127.0.0.1", b"127.0.0.1"):
        print("refused to reach", args[0], file=sys.stderr)
        os._exit(1)


sys.addaudithook(stay_on_loopback)

from hermes_cli.skills_hub import do_install
from tools import skills_hub

skills_hub.create_source_router = lambda auth=None: [skills_hub.WellKnownSkillSource()]
do_install(sys.argv[1], skip_confirm=True)
