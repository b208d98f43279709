"""The Python interface: a function for every command."""

from wsd_core.cache import cached_arrays as cached_arrays
from wsd_core.contexts import Contexts as Contexts
from wsd_core.contexts import Training as Training
from wsd_core.corpus.model import Corpus as Corpus
from wsd_core.corpus.model import Instance as Instance
from wsd_core.errors import WsdError as WsdError
from wsd_core.stages import Parameter as Parameter
from wsd_core.stages import Stage as Stage
from wsd_core.stages import System as System
from wsd_core.weights import Weights as Weights
