"""Downloads raw data, as the only stage that touches the network. `recorder.py` is the guide for a source's author."""
