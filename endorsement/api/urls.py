from memory.loading import modules_of

urlpatterns = [route for module in modules_of("endorsement.api.routes") for route in module.urlpatterns]
