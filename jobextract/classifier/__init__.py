"""Runs small text classifiers. `training/` makes their weights, which stay beside the code that uses them."""

from jobextract.classifier.features import hash_features
from jobextract.classifier.model import STEPS, Classifier, Scores, Weights, softmax

__all__ = ["STEPS", "Classifier", "Scores", "Weights", "hash_features", "softmax"]
