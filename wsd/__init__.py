"""The Python interface: a function for every command."""

from sweep.evaluation import Evaluation as Evaluation
from sweep.evaluation import evaluate as evaluate
from sweep.executors import open_executor as open_executor
from sweep.run import sweep as sweep
from sweep.store import Run as Run
from sweep.store import open_run as open_run
from wsd_core.cache import cached_arrays as cached_arrays
from wsd_core.contexts import Contexts as Contexts
from wsd_core.contexts import Training as Training
from wsd_core.corpus.load import load_corpus as load_corpus
from wsd_core.corpus.model import Corpus as Corpus
from wsd_core.corpus.model import Instance as Instance
from wsd_core.errors import WsdError as WsdError
from wsd_core.mapping.clusters_to_senses import map_by_top_cluster as map_by_top_cluster
from wsd_core.stages import Parameter as Parameter
from wsd_core.stages import Stage as Stage
from wsd_core.stages import System as System
from wsd_core.systems.text_stages import TOKENS as TOKENS
from wsd_core.systems.text_stages import words_stage as words_stage
from wsd_core.weights import Weights as Weights
