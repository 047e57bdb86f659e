"""Fast perceptron, Pocket and SVM estimators for scikit-learn, and the sweeps that time them."""

from separatrix._load import load
from separatrix._perceptron import Perceptron, Pocket
from separatrix._svc import SVC
from separatrix._sweeps import read_results, sweep

__all__ = ["SVC", "Perceptron", "Pocket", "load", "read_results", "sweep"]
