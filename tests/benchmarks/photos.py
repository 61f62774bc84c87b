from functools import cache

from skimage import data


@cache
def photos():
    names = ["camera", "astronaut", "brick", "grass", "gravel", "coffee", "chelsea"]
    return [getattr(data, name)() for name in names]
