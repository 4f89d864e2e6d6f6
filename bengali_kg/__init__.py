"""The Bengali WordNet as a knowledge graph. `Warehouse` is the way in from Python."""

from bengali_kg.base.errors import UserError
from bengali_kg.warehouse.api import Warehouse

__all__ = ["UserError", "Warehouse"]
