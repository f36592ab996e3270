def __virtual__():
    return False, "only on another system"


def ping():
    return True
