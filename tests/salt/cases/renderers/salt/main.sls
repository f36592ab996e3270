include: [plain, data]
