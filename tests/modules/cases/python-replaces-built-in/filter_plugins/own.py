class FilterModule:
    def filters(self):
        return {"quote": lambda text: f"<{text}>", "upper": lambda text: f"{text}!"}
