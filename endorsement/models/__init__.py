from memory.loading import modules_of

modules_of(__name__)
