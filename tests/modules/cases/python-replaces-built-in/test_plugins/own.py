class TestModule:
    def tests(self):
        return {"abs": lambda path: path.startswith("~")}
