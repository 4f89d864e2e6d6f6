# The Dagster instance of a bengali-kg warehouse. A new warehouse gets a copy of bengali_kg/pipeline/dagster.yaml.
telemetry:
  enabled: false

# Steps report through Dagster's event log. Capturing their output as well would take the terminal from progress bars.
compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

# What reaches the terminal that serves the UI. A run's page has all its events.
python_logs:
  python_log_level: WARNING

# Don't ask for votes or invite to a chat on the first visit.
nux:
  enabled: false
