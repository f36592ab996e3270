public: seen
