"""Runs small text classifiers. `training/` makes their weights, which stay beside the code that uses them."""

from jobextract.classifier.features import hash_features
from jobextract.classifier.model import Classifier, Scores, Weights, softmax

__all__ = ["Classifier", "Scores", "Weights", "hash_features", "softmax"]
