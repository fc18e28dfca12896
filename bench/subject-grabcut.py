"""Runs OpenCV's GrabCut on the jobs given as JSON on standard input, and prints the seconds that each took."""
import json
import sys
import time

import cv2
import numpy as np

seconds = []
for job in json.load(sys.stdin):
    picture = cv2.imread(job["picture"])
    labels = np.zeros(picture.shape[:2], np.uint8)
    cv2.setRNGSeed(1)
    start = time.perf_counter()
    cv2.grabCut(picture, labels, tuple(job["box"]), None, None, 5, cv2.GC_INIT_WITH_RECT)
    seconds.append(time.perf_counter() - start)
    cv2.imwrite(job["output"], (labels & 1) * 255)
print(json.dumps(seconds))
