from swarmcy.gathering.digest import model_digest
from swarmcy.gathering.settings import GatheringSettings
from swarmcy.pipeline.keys import digest


def run_key(settings: GatheringSettings) -> str:
    return digest(model_digest(), settings.simulated())
