import salt.utils.platform


def site():
    return {"site": "paris", "is_linux": salt.utils.platform.is_linux()}


def derived(grains):
    return {"loud_kernel": grains["kernel"].upper()}


def _private():
    return {"site": "wrong"}
