private: seen
