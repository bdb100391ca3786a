"""The only stage that touches the network. `recorder.py` tells a source's author how to use it."""
